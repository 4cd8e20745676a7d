"""From text as people write it to the words that the models read, and back."""

from paraform.text.spacing import join_words

__all__ = ["join_words"]
