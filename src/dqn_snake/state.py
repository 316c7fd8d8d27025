"""What a stateful part gives in `get_state` and takes back in `set_state`."""

from typing import Any, TypeAlias

# Nested dicts whose leaves are tensors, NumPy arrays or JSON values. The arrays may share the
# part's own memory, and come back from a checkpoint as tensors.
State: TypeAlias = dict[str, Any]
