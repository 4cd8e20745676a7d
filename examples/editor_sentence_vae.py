"""Train the baseline for random walks: a sentence VAE (Bowman et al. 2016) with the Neural Editor's sizes."""

import random
from typing import Any

import torch
from datasets import Dataset
from torch import Tensor, nn
from transformers import GenerationMixin

from paraform.configuration.configuration_base import PAD, UNKNOWN
from paraform.configuration.configuration_neural_editor import NeuralEditorConfig
from paraform.data.neighbours_corpus import EditCorpus, read_corpus
from paraform.data.vectors import copy_vectors, read_vectors
from paraform.data_collators.neural_editor import NeuralEditorCollator
from paraform.modeling.copying import TiedOutput
from paraform.modeling.distributions import gaussian_kl, sample_gaussian
from paraform.modeling.generation import SearchOptions, generate_words
from paraform.modeling.layers import Bidirectional, Cache, Recurrent, beside, masked_mean
from paraform.modeling.modeling_neural_editor import NeuralEditorOutput
from paraform.modeling.pretrained import ParaformModel
from paraform.modeling.stepping import Stepper
from paraform.modeling.word_groups import teacher_forcing
from paraform.text.tokenizer import Vocabulary, train_tokenizer
from paraform.training.batches import Part
from paraform.training.loop import Job, start, train
from paraform_cli.errors import run
from paraform_cli.options import file_options
from paraform_cli.training import add_model_arguments, training_arguments

CODE_SIZE = 32
# Without these two, the decoder learns to ignore the code.
FREE_NATS, WORD_DROPOUT = 20.0, 0.25


class SentenceVAE(ParaformModel, GenerationMixin):
    config_class = NeuralEditorConfig

    def __init__(self, config: NeuralEditorConfig) -> None:
        super().__init__(config)
        assert config.num_words
        size = config.hidden_size
        self.words = nn.Embedding(config.num_words, config.embedding_size)
        self.encoder = Bidirectional(config.embedding_size, size)
        self.posterior = nn.Linear(2 * size, 2 * CODE_SIZE)
        self.input = nn.Linear(config.embedding_size, size)
        self.layers = nn.ModuleList(Recurrent(size + CODE_SIZE, size) for _ in range(config.num_layers))
        self.output = TiedOutput(size, config.embedding_size, config.num_words)
        self.post_init()

    def encode(self, input_ids: Tensor) -> tuple[Tensor, ...]:
        """The posterior's mean and log-variance."""
        words = self._words(input_ids)
        states = self.encoder(self.words(words.ids), words.mask)
        return self.posterior(masked_mean(states, words.mask)).float().chunk(2, -1)

    def _log_probs(self, previous: Tensor, code: Tensor, cache: Cache | None) -> Tensor:
        hidden = self.input(self.words(previous))
        for layer in self.layers:
            assert isinstance(layer, Recurrent)
            hidden = hidden + layer.run(beside(hidden, code), cache)
        return self.output(hidden, self.words.weight).float().log_softmax(-1)

    def forward(self, input_ids: Tensor, labels: Tensor) -> NeuralEditorOutput:
        mean, log_variance = self.encode(input_ids)
        inputs, outputs = teacher_forcing(self._words(labels).ids)
        if self.training:
            inputs = inputs.masked_fill(torch.rand(inputs.shape, device=inputs.device) < WORD_DROPOUT, UNKNOWN)
        log_probs = self._log_probs(inputs, sample_gaussian(mean, log_variance), None)
        nll = -(log_probs.gather(-1, outputs[..., None])[..., 0] * (outputs != PAD)).sum(1)
        kl = gaussian_kl(mean, log_variance).mean()
        # A batch holds sentences of like length, so its allowance grows with theirs.
        length = (outputs != PAD).sum(1).float().mean()
        return NeuralEditorOutput(loss=(nll.mean() + kl.clamp(min=FREE_NATS * length / 10)) / length, nll=nll)

    @torch.no_grad()
    def generate(self, input_ids: Tensor, noise: float, generator: torch.Generator) -> Any:  # type: ignore[override]
        """One step of a walk: decode from each sentence's mean code, moved by Gaussian noise."""
        mean = self.encode(input_ids)[0]
        code = mean + noise * torch.randn(mean.shape, generator=generator).to(mean.device)
        return generate_words(
            Stepper(self._log_probs, code),
            SearchOptions(num_beams=5),
            num_words=self.config.num_words,
            lengths=self._words(input_ids).mask.sum(1),
            copyable=None,
            keep_ids=None,
            ban_ids=None,
        )


def main() -> None:
    arguments = training_arguments(__doc__, "sentence-vae", batch_size=128, evaluations=1)
    arguments.add_argument("--train-file", required=True)
    arguments.add_argument("--dev-file", required=True)
    add_model_arguments(arguments, ["language-model"], "language-model")
    args = arguments.parse_args()
    if args.init_from:
        raise ValueError("This baseline is always trained from nothing: leave out --init-from.")
    accelerator, corpus = start(args), EditCorpus()
    places, dev = (corpus.add(read_corpus(path, file_options(args))) for path in (args.train_file, args.dev_file))
    changes = dict(args.set)
    size = NeuralEditorConfig.from_preset(args.preset, **changes).vocab_size
    tokenizer, num_words = train_tokenizer(corpus.count_words(places), size)
    changes |= {"vocab_size": len(tokenizer), "num_words": num_words}
    config, vocabulary = NeuralEditorConfig.from_preset(args.preset, **changes), Vocabulary(tokenizer)
    model, collator = SentenceVAE(config), NeuralEditorCollator(config, vocabulary, corpus)
    if args.glove:
        copy_vectors(read_vectors(args.glove, args.encoding), vocabulary.ids, [model.words.weight])
    rows = Dataset.from_dict({"sentence": places, "length": [len(corpus.sentences[place]) for place in places]})
    batch = collator([{"sentence": place} for place in dev[:500]], random.Random(0))["labels"].to(accelerator.device)

    def score() -> float:
        return -float(model(batch, batch).nll.mean())

    train(args, Job(model, tokenizer, [Part(args.train_file, rows)], collator, score, "reconstruction"), accelerator)


if __name__ == "__main__":
    run(main)
