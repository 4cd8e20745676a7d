"""Starting a page, on this machine or in a Space."""

from importlib.resources import files

import gradio as gr


def launch(page: gr.Blocks, host: str | None = None, port: int | None = None) -> gr.Blocks:
    """Serve in the background. Without `host` and `port`, Gradio takes them from the environment, as a Space needs."""
    # One request at a time: each already uses every core, and a model is then loaded only once.
    page.queue(max_size=64, default_concurrency_limit=1, api_open=False)
    theme = gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"])
    page.launch(
        server_name=host,
        server_port=port,
        share=False,
        ssr_mode=False,
        quiet=True,
        prevent_thread_lock=True,
        max_file_size=1,  # nothing here takes a file
        footer_links=[],
        run_history=False,
        theme=theme.set(block_info_text_color="*neutral_500"),
        css=(files("paraform.space") / "style.css").read_text(encoding="utf-8"),
    )
    return page
