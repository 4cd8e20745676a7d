"""What must work where paraform is installed without its extras. Any use of the network fails."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path


def refuse_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        sys.exit(f"The network was used: {event} {arguments}")


def main():
    import evaluate
    from transformers import pipeline

    import paraform
    from paraform.hub.publishing import publish

    package = Path(paraform.__file__).parent
    assert package.is_relative_to(sys.prefix) and (package / "py.typed").exists(), package
    for module in pkgutil.walk_packages(paraform.__path__, "paraform."):
        try:
            import_module(module.name)
        except ImportError as error:
            if error.name not in ("gradio", "peft"):
                raise
    source = "We cancelled the trip because it snowed."
    candidates = pipeline("paraphrase")(source, form="passive")
    [edited] = paraform.Editor.from_pretrained().edit("The soup was cold.", insert=["very"])
    metric = evaluate.load(paraform.metric_path("tree_edit"))
    distance = metric.compute(predictions=[source], references=["Go home."])["tree_edit"]
    print(candidates, edited, distance, sep="\n")
    assert candidates[0]["text"] and "very" in edited.text.lower() and distance > 0
    assert ".whl" in publish("demo", "someone/demo", dry_run=True)


sys.addaudithook(refuse_network)
main()
