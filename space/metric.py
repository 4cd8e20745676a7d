"""The page of the tree-edit metric's Space."""

import evaluate
import gradio as gr

from paraform import metric_path
from paraform.space import drawing
from paraform.space.answers import explained, sentence, tree_figure


def build() -> gr.Blocks:
    metric = evaluate.load(metric_path("tree_edit"))

    @explained
    def compare(prediction: str, reference: str) -> str:
        pair = {"Prediction": sentence(prediction, "prediction"), "Reference": sentence(reference, "reference")}
        distance = metric.compute(predictions=[prediction], references=[reference])["tree_edit"]
        trees = drawing.side_by_side([tree_figure(text, role) for role, text in pair.items()], shown=True)
        return drawing.ranked([drawing.card(prediction, reference, f"Tree edit distance: {distance:g}", [], trees)])

    with gr.Blocks(title="Tree edit distance", analytics_enabled=False) as page:
        gr.Markdown("# Tree edit distance\nHow many nodes must change to turn one sentence's parse into another's.")
        inputs = [
            gr.Textbox("The train left late.", label="Prediction"),
            gr.Textbox("Did the train leave?", label="Reference"),
        ]
        gr.Button("Compare", variant="primary").click(compare, inputs, gr.HTML())
    return page
