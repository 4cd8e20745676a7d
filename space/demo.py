"""The demo's page."""

from collections.abc import Callable
from typing import Any

import gradio as gr

from paraform.space import answers
from paraform_cli.form_names import FORM_NAMES

_ABOUT = """# paraform
Say an English sentence another way. The models are small and can change the meaning, so read what they write."""

# The last of each is a hard case.
_PARAPHRASES = [
    ["We cancelled the trip because it snowed.", "Since you asked, I came.", []],
    ["The committee rejected the proposal.", "", ["passive"]],
    ["How can I learn to swim?", "What is the best way to cook rice?", []],
    ["Priya did not pay the $40 fee.", "", []],
    ["He kicked the bucket before the ink was dry.", "Why did she leave?", []],
]
_EDITS = [
    ["The soup was cold.", "very", ""],
    ["The staff were rude and the food was great.", "friendly", "rude"],
    ["Titrate the buffer to pH 7.", "although", ""],
]
_ANALOGIES = [
    ["The pizza was good.", "The service is good.", "The service is better."],
    ["The room is clean.", "I like this place.", "I do not like this place."],
    ["The dog chased a cat.", "She wrote it.", "It was written by her."],
]
_WALKS = [["The food was great and the service was quick.", 5, 0], ["Inflation fell sharply in March.", 5, 0]]


def _form(verb: str, answer: Callable[..., str], fields: Callable[[], list[Any]], examples: list[list[Any]]) -> None:
    """Fields and a button, the answer beside them, and examples. On a phone they stand in that order."""
    name = answer.__name__
    with gr.Row():
        with gr.Column(scale=2, min_width=280):
            inputs = fields()
            button = gr.Button(verb, variant="primary", elem_id=f"{name}-button")
        with gr.Column(scale=3, min_width=280):
            output = gr.HTML(elem_id=f"{name}-answer", apply_default_css=False)
    shown = gr.Examples(examples, inputs[: len(examples[0])], cache_examples=False, elem_id=f"{name}-examples")
    lines = [field.submit for field in inputs if isinstance(field, gr.Textbox)]
    gr.on([button.click, *lines], answer, inputs, output, concurrency_id="models")
    ran = shown.load_input_event.then(answer, inputs, output, concurrency_id="models", api_visibility="undocumented")
    ran.then(None, js=f"() => document.getElementById('{name}-answer').scrollIntoView()")


def _paraphrase_fields() -> list[Any]:
    models = [(label, name) for name, label in answers.MODELS.items()]
    return [
        gr.Textbox(label="Sentence"),
        gr.Textbox(label="Exemplars", info="Sentences whose form to borrow, one a line. Optional.", lines=2),
        gr.Dropdown(list(FORM_NAMES), value=[], multiselect=True, label="Named forms", info="Optional."),
        gr.Radio(models, value="vgvae", label="Model"),
    ]


def _edit_fields() -> list[Any]:
    info = "Words or phrases, with a comma and a space between."
    return [gr.Textbox(label="Sentence"), gr.Textbox(label="Insert", info=info), gr.Textbox(label="Delete")]


def _analogy_fields() -> list[Any]:
    before = gr.Textbox(label="Before", info="The change from Before to After is made to the sentence.", render=False)
    return [gr.Textbox(label="Sentence"), before.render(), gr.Textbox(label="After")]


def _walk_fields() -> list[Any]:
    return [
        gr.Textbox(label="Sentence", info="Each step is a random edit of the last. The meaning drifts."),
        gr.Slider(1, answers.MAX_STEPS, value=5, step=1, precision=0, label="Steps"),
        gr.Number(0, precision=0, label="Seed"),
    ]


def build() -> gr.Blocks:
    answers.paraphraser("vgvae").paraphrase("The first user should not wait for the models to load.")
    answers.editor()
    with gr.Blocks(title="paraform", analytics_enabled=False) as page:
        gr.Markdown(_ABOUT)
        with gr.Tab("Paraphrase"):
            _form("Paraphrase", answers.paraphrase, _paraphrase_fields, _PARAPHRASES)
        with gr.Tab("Edit"):
            _form("Edit", answers.edit, _edit_fields, _EDITS)
        with gr.Tab("Analogy"):
            _form("Apply", answers.analogy, _analogy_fields, _ANALOGIES)
        with gr.Tab("Walk"):
            _form("Walk", answers.walk, _walk_fields, _WALKS)
    return page
