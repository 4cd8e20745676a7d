"""The training loop."""

import itertools
import json
import math
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch.utils.data import DataLoader
from tqdm import tqdm

from paraform.loading import cpu_has, no_progress_bars
from paraform.training.batches import Batches, Collator, Part
from paraform.training.record import describe_run, finish_run
from paraform.training.state import STATE_FILE, Progress, load_state, read_progress, replace_files, save_state

# A run may be resumed with other values of these arguments.
_FREE = {"max_steps", "epochs", "minutes", "evaluations", "save_steps", "save_minutes", "workers", "report_to"}
_FREE |= {"overwrite", "push_to_hub", "private", "output_dir", "mixed_precision"}
_LOG_STEPS = 20


@dataclass
class Job:
    """All that differs between models. `model(**batch)` has a `loss`, and a higher `score` is better."""

    model: Any
    tokenizer: Any  # None for an adapter, which uses its base's
    parts: Sequence[Part]
    collator: Collator
    score: Callable[[], float]
    score_name: str


def _best_precision(large: bool) -> str:
    """On a CPU, bf16 pays only for large matrices, and without native support it is far slower than fp32."""
    if torch.cuda.is_available():
        return "bf16" if torch.cuda.is_bf16_supported(False) else "fp16"
    return "bf16" if large and (cpu_has("avx512_bf16") or cpu_has("amx_bf16")) else "no"


def start(args: Namespace, large: bool = False) -> Accelerator:
    """Call this first: it seeds the model's initial weights."""
    accelerator = Accelerator(
        mixed_precision=_best_precision(large) if args.mixed_precision == "auto" else args.mixed_precision,
        log_with=args.report_to or None,
        project_dir=str(Path(args.output_dir) / STATE_FILE.parent),
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )
    if len(accelerator.log_with) < len(args.report_to):
        raise ValueError(f"--report-to {' '.join(args.report_to)} needs a package that is not installed.")
    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)
    return accelerator


def _resume_or_begin(args: Namespace, job: Job, accelerator: Accelerator) -> Progress:
    folder = Path(args.output_dir)
    identity = {name: value for name, value in vars(args).items() if name not in _FREE}
    identity |= {"rows": [len(part.rows) for part in job.parts], "processes": accelerator.num_processes}
    identity = json.loads(json.dumps(identity, default=str))
    saved = None if args.overwrite else read_progress(folder)
    advice = "Choose another --output-dir, or pass --overwrite."
    if saved is None and not args.overwrite and any(folder.glob("*.safetensors")):
        raise ValueError(f"{folder} already holds a model. {advice}")
    if saved and (changed := [name for name, value in saved.identity.items() if identity.get(name, value) != value]):
        raise ValueError(f"{folder} holds a run with other settings ({', '.join(changed)}). {advice}")
    accelerator.wait_for_everyone()
    return saved or Progress(identity)


class _Run:
    def __init__(self, args: Namespace, job: Job, accelerator: Accelerator) -> None:
        self.args, self.job, self.accelerator, self.folder = args, job, accelerator, Path(args.output_dir)
        self.batches = Batches(job.parts, job.collator, args.batch_size, args.seed)
        self.progress = _resume_or_begin(args, job, accelerator)
        epochs = args.epochs or (math.inf if args.max_steps or args.minutes else args.default_epochs)
        self.steps = min(args.max_steps or math.inf, epochs * self.batches.per_epoch / accelerator.num_processes)
        job.model.to(accelerator.device).train()
        self.parameters = [parameter for parameter in job.model.parameters() if parameter.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": [p for p in self.parameters if p.dim() > 1], "weight_decay": args.weight_decay},
            {"params": [p for p in self.parameters if p.dim() <= 1], "weight_decay": 0.0},
        ]
        self.plain_optimizer = torch.optim.AdamW(groups, args.learning_rate, betas=(0.9, 0.99), fused=True)
        if self.progress.step:
            load_state(self.folder, job.model, self.plain_optimizer)
            self.say(f"Resuming from step {self.progress.step}.")
        self.model, self.optimizer = accelerator.prepare(job.model, self.plain_optimizer)
        if accelerator.scaler and self.progress.scaler:
            accelerator.scaler.load_state_dict(self.progress.scaler)

    def say(self, message: str) -> None:
        if self.accelerator.is_main_process:
            tqdm.write(message, file=sys.stderr)

    def spent(self) -> float:
        """The share of the budget that is used."""
        return max(self.progress.step / self.steps, self.progress.seconds / 60 / (self.args.minutes or math.inf))

    def take_step(self, batch: dict[str, torch.Tensor]) -> torch.Tensor:
        args, step = self.args, self.progress.step
        torch.manual_seed(hash((args.seed, step, self.accelerator.process_index)) % 2**32)
        warmth = min(1, max((step + 1) / args.warmup_steps, 10 * self.spent()))
        for group in self.optimizer.param_groups:
            group["lr"] = args.learning_rate * warmth * (1 - self.spent() if args.schedule == "linear" else 1)
        device = self.accelerator.device
        loss = self.model(**{name: tensor.to(device, non_blocking=True) for name, tensor in batch.items()}).loss
        self.accelerator.backward(loss)
        if args.max_grad_norm:
            self.accelerator.clip_grad_norm_(self.parameters, args.max_grad_norm)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.progress.step += 1
        return loss.detach()

    def save_state(self) -> None:
        if self.accelerator.is_main_process:
            self.progress.scaler = self.accelerator.scaler.state_dict() if self.accelerator.scaler else {}
            save_state(self.folder, self.job.model, self.plain_optimizer, self.progress)

    def evaluate(self) -> None:
        job, progress = self.job, self.progress
        progress.evaluations = int(self.spent() * self.args.evaluations)
        if not self.accelerator.is_main_process:
            return
        job.model.eval()
        with torch.no_grad():
            score = job.score()
        job.model.train()
        self.say(f"step {progress.step}: {job.score_name} {score:.2f}")
        self.accelerator.log({job.score_name: score}, step=progress.step)
        if progress.best_score is None or score >= progress.best_score:
            progress.best_score, progress.best_step = score, progress.step
            replace_files(self.folder, self.save_model)

    def save_model(self, folder: Path) -> None:
        with no_progress_bars():
            self.job.model.save_pretrained(folder)
        if self.job.tokenizer is not None:
            self.job.tokenizer.save_pretrained(folder)

    def run(self) -> None:
        args, progress, accelerator = self.args, self.progress, self.accelerator
        processes = accelerator.num_processes
        numbers = itertools.count(progress.step * processes + accelerator.process_index, processes)
        loader: DataLoader = DataLoader(self.batches, None, sampler=numbers, num_workers=args.workers)  # type: ignore[arg-type]
        if not progress.step:
            self.save_state()
        began, saved_at, losses = time.monotonic() - progress.seconds, progress.seconds, []
        shape = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
        quiet, interval = not accelerator.is_main_process, 0.5 if sys.stderr.isatty() else 60
        with tqdm(total=1, initial=min(1, self.spent()), bar_format=shape, disable=quiet, mininterval=interval) as bar:
            for batch in loader:
                if self.spent() >= 1:
                    break
                losses.append(self.take_step(batch))
                progress.seconds = time.monotonic() - began
                if processes > 1:  # all must agree on when time is up
                    seconds = torch.tensor(progress.seconds, device=accelerator.device)
                    progress.seconds = float(accelerator.reduce(seconds, "mean"))
                scoring = int(self.spent() * args.evaluations) > progress.evaluations or self.spent() >= 1
                overdue = progress.seconds - saved_at > 60 * args.save_minutes
                saving = scoring or overdue or (args.save_steps and progress.step % args.save_steps == 0)
                if saving or len(losses) == _LOG_STEPS:
                    loss, losses = float(torch.stack(losses).mean()), []
                    if not math.isfinite(loss):
                        raise ValueError(f"The loss is {loss} at step {progress.step}. Try a lower --learning-rate.")
                    accelerator.log(
                        {"loss": loss, "learning_rate": self.optimizer.param_groups[0]["lr"]}, progress.step
                    )
                    rate = progress.step * args.batch_size * processes / progress.seconds
                    bar.set_postfix_str(f"step {progress.step}, loss {loss:.3f}, {rate:.0f} rows/s", refresh=False)
                    bar.update(min(1, self.spent()) - bar.n)
                if scoring:
                    self.evaluate()
                if saving:
                    self.save_state()
                    saved_at = progress.seconds


def train(args: Namespace, job: Job, accelerator: Accelerator) -> None:
    """Train until the budget is spent, keeping the best model in `args.output_dir`. Run it again to resume."""
    run = _Run(args, job, accelerator)
    accelerator.init_trackers("paraform", {name: str(value) for name, value in vars(args).items()})
    run.run()
    if accelerator.is_main_process:
        finish_run(args, describe_run(args, job.parts, job.score_name, run.progress, accelerator))
        run.say(f"Best {job.score_name}: {run.progress.best_score:.2f}. The model is in {args.output_dir}.")
    # DDP's wrapper must go before the process group. As the group's last owner it would destroy it while holding the
    # GIL, and deadlock with a Gloo thread that needs the GIL to free a tensor.
    del run
    accelerator.free_memory()
    accelerator.end_training()
