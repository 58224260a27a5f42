"""PyTorch's tensors, whether or not they track gradients."""

from importlib import import_module
from typing import Any

from grader.values.data import Numbers, Opaque, Packing
from grader.values.libraries import standard


def simplify(value: Any, packing: Packing) -> Any:
    """Nested lists, made without NumPy, which lacks some of PyTorch's types."""
    torch = import_module("torch")
    if not isinstance(value, torch.Tensor):
        return standard.simplify(value, packing)
    if isinstance(value, torch.masked.MaskedTensor):
        return value.get_data() if value.get_mask().all() else Opaque("MaskedTensor")
    packing.check_fits(value.numel())
    tensor = value.detach().dequantize() if value.is_quantized else value.detach()
    items = tensor.to_dense().cpu().resolve_conj().resolve_neg().tolist()
    if tensor.is_complex():
        return items
    packing.spend(tensor.numel())
    return Numbers(items)
