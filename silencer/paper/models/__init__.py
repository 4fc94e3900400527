"""Base models: their settings, pre-training and multiplicative updates."""

from silencer.paper.models.base import BaseModel, Model
from silencer.paper.models.settings import MODELS, DeepNMF, ShallowNMF, Training

__all__ = ["MODELS", "BaseModel", "DeepNMF", "Model", "ShallowNMF", "Training"]
