"""Reports pytest's tests and their artifacts to Stressboard."""

from .attachments import Attachments

__all__ = ["Attachments"]
