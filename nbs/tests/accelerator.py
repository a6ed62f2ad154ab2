"""A simulated accelerator, which counts what a GPU would pay for.

`simulated_device.ipynb` explains and tests it. It cannot be removed from a process again, so tests
use it inside `in_fork`.
"""

import functools
import multiprocessing
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

import torch
from joblib.externals.loky.backend import get_context
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map

from cellmask.core.transfer import PINNED_DEVICES


@dataclass
class Counts:
    "What ran on the simulated device."

    operations: int = 0
    copies: int = 0
    waits: int = 0
    names: Counter = field(default_factory=Counter, repr=False)  # By count and operator


_open: list[Counts] = []


@contextmanager
def counting() -> Iterator[Counts]:
    "Count what runs on the simulated device inside the block."
    _open.append(Counts())
    try:
        yield _open[-1]
    finally:
        _open.pop()


def _count(name: str, **amounts: int) -> None:
    for counts in _open:
        for kind, amount in amounts.items():
            if amount:
                setattr(counts, kind, getattr(counts, kind) + amount)
                counts.names[kind, name] += amount


# A storage on the device is a second label on a host storage, which it keeps alive. Views and
# writes therefore behave as on any device.


NAME = "simulated"
_C: Any = torch._C
_CPU = _C.DispatchKeySet(_C.DispatchKey.CPU)
_SPARSE = (torch.sparse_coo, torch.sparse_csr, torch.sparse_csc)


def _is_remote(value: Any) -> bool:
    return isinstance(value, Tensor) and value.device.type == NAME


def _point(tensor: Tensor, storage: Any, like: Tensor) -> Tensor:
    layout = like.storage_offset(), like.shape, like.stride()
    torch.ops.aten.set_.source_Storage_storage_offset.redispatch(_CPU, tensor, storage, *layout)
    return tensor


def _label(storage: Any) -> Any:
    place = storage.data_ptr(), torch.device(NAME, 0), storage.nbytes()
    label = _C._construct_storage_from_data_pointer(*place)
    label.host = storage
    return label


def _relabel(value: Any, remote: bool) -> Any:
    "The same memory as a tensor of the device, or of the host."
    if isinstance(value, torch.device) and not remote:
        return torch.device("cpu")
    if not isinstance(value, Tensor) or _is_remote(value) == remote:
        return value
    if value.layout in _SPARSE:
        return _relabel_sparse(value, remote)
    if remote:
        return _point(
            _C._acc.create_empty_tensor((0,), value.dtype), _label(value.untyped_storage()), value
        )
    if not hasattr(value.untyped_storage(), "host"):  # Empty, and made inside PyTorch
        return torch.zeros(value.shape, dtype=value.dtype, device="cpu")
    storage: Any = value.untyped_storage()
    return _point(torch.empty(0, dtype=value.dtype, device="cpu"), storage.host, value)


def _relabel_sparse(x: Tensor, remote: bool) -> Tensor:
    options: dict = {"device": NAME if remote else "cpu", "check_invariants": False}
    if x.layout == torch.sparse_coo:
        indices, values = (_relabel(part, remote) for part in (x._indices(), x._values()))
        return torch.sparse_coo_tensor(
            indices, values, x.shape, is_coalesced=x.is_coalesced(), **options
        )
    rows = x.layout == torch.sparse_csr
    parts = (x.crow_indices(), x.col_indices()) if rows else (x.ccol_indices(), x.row_indices())
    ptr, index, values = (_relabel(part, remote) for part in (*parts, x.values()))
    return torch.sparse_compressed_tensor(ptr, index, values, x.shape, layout=x.layout, **options)


# One function stands in for every kernel. As on CUDA, a host tensor may join only as a scalar or
# as an index. `take` and `put_` are refused, because Apple's MPS lacks them.


_MISSING = {"take", "put_"}
_INDEXING = {"index", "_index_put_impl_"}
_FREE = {"empty", "empty_strided", "resize_", "_local_scalar_dense"}


def _waits(name: str, op: Any, args: tuple, options: dict) -> bool:
    "Whether the host must read values to know the result, or its shape."
    if name in _INDEXING:
        return any(_is_remote(index) and index.dtype == torch.bool for index in args[1])
    sized = options.get("output_size") is not None
    return not sized and not {
        torch.Tag.dynamic_output_shape,
        torch.Tag.data_dependent_output,
    }.isdisjoint(op.tags)


def _run(op: Any, *args: Any, **options: Any) -> Any:
    name, given = op.overloadpacket.__name__, tree_leaves((args, options))
    if name in _MISSING:
        raise NotImplementedError(f"`{name}` is missing on some accelerators")
    strays = sum(isinstance(x, Tensor) and x.is_cpu and x.dim() > 0 for x in given)
    if name in _INDEXING:
        sent = sum(index is not None and index.is_cpu for index in args[1])
        _count(name, copies=sent, waits=sent)
        strays -= sum(index is not None and index.is_cpu and index.dim() > 0 for index in args[1])
    if strays or any(isinstance(x, torch.Generator) for x in given):
        raise RuntimeError(f"`{name}` expected all its arguments on one device, got {NAME} and cpu")
    _count(name, operations=name not in _FREE, waits=_waits(name, op, args, options))

    hosts = {id(x): _relabel(x, False) for x in given}
    host_args, host_options = tree_map(lambda x: hosts[id(x)], (args, options))
    declared = zip(op._schema.arguments, args, strict=False)
    unwrapped = any(str(a.type) == "Tensor" and not isinstance(x, Tensor) for a, x in declared)
    result = (op.overloadpacket if unwrapped else op)(*host_args, **host_options)  # As in `x & 1`
    originals = {id(hosts[id(x)]): x for x in given if _is_remote(x)}
    for x in originals.values():  # An output may have been resized
        host = hosts[id(x)]
        if x.layout == torch.strided and (host.shape, host.data_ptr()) != (x.shape, x.data_ptr()):
            _point(x, _label(host.untyped_storage()), host)
    return tree_map(lambda x: originals[id(x)] if id(x) in originals else _relabel(x, True), result)


def _copy(target: Tensor, source: Tensor, non_blocking: bool = False) -> Tensor:
    if not isinstance(source, Tensor):  # A Python number that PyTorch had wrapped
        return target.fill_(source)
    if target.numel():
        if source.is_cpu:
            _count("copy to the device", copies=1, waits=not (non_blocking and source.is_pinned()))
        else:
            _count(
                "copy to the host" if target.is_cpu else "copy",
                operations=not target.is_cpu,
                waits=target.is_cpu,
            )
    torch.ops.aten.copy_.default.redispatch(_CPU, _relabel(target, False), _relabel(source, False))
    return target


# Views and other bookkeeping use the CPU's own code as it is. Pinned memory is a mark on a
# storage.


_BOOKKEEPING = {
    "CPU": "as_strided view _reshape_alias unfold view_as_real view_as_complex set_ is_set_to",
    "SparseCPU": "_sparse_coo_tensor_with_dims_and_tensors _sparse_coo_tensor_with_dims empty "
    "_indices _values indices values _nnz _coalesced_ is_coalesced sparse_dim dense_dim copy_ "
    "copy_sparse_to_sparse_",
    "SparseCsrCPU": "crow_indices col_indices ccol_indices row_indices values _nnz sparse_dim "
    "dense_dim",
}


def _register_kernels(library: Any) -> None:
    has = _C._dispatch_has_kernel_for_dispatch_key
    for full in _C._dispatch_get_all_op_names():
        space, _, qualified = full.partition("::")
        name, _, overload = qualified.partition(".")
        for key, plain in _BOOKKEEPING.items():
            if space != "aten" or not (
                has(full, key) or key == "CPU" and name.startswith("_foreach")
            ):
                continue
            op = getattr(getattr(torch.ops.aten, name), overload or "default")
            kernel = functools.partial(_run, op)
            if name in plain.split():
                kernel = functools.partial(
                    op.redispatch, _C.DispatchKeySet(getattr(_C.DispatchKey, key))
                )
            library.impl(qualified, kernel, key.replace("CPU", "PrivateUse1"))
    library.impl("copy_", _copy, "PrivateUse1")


def _pretend_to_pin() -> None:
    def marked(tensor: Any) -> Tensor:
        tensor.untyped_storage().pinned = True
        return tensor

    def empty(
        *size: Any, pin_memory: bool = False, plain: Callable = torch.empty, **options: Any
    ) -> Tensor:
        return marked(plain(*size, **options)) if pin_memory else plain(*size, **options)

    PINNED_DEVICES.add(NAME)
    for owner, name, stand_in in (
        (torch, "empty", empty),
        (Tensor, "pin_memory", lambda x: marked(x.clone())),
        (Tensor, "is_pinned", lambda x: hasattr(x.untyped_storage(), "pinned")),
    ):
        setattr(owner, name, stand_in)


def _copy_storages_on_the_host() -> None:
    "For `deepcopy` and `pickle`, which would ask the device for memory."
    storage: Any = torch.UntypedStorage
    clone = storage.clone
    storage.clone = lambda s: _label(clone(s.host)) if hasattr(s, "host") else clone(s)


def _run_backward_in_one_thread() -> None:
    "Autograd starts a thread for each device once, which may have been before this one came."
    autograd: Any = torch.autograd
    backward = autograd._engine_run_backward

    def in_this_thread(*args: Any, **options: Any) -> Any:
        with autograd.set_multithreading_enabled(False):
            return backward(*args, **options)

    autograd._engine_run_backward = in_this_thread


@functools.cache
def _backend() -> Any:
    module = SimpleNamespace(
        is_available=lambda: True,
        is_initialized=lambda: True,
        current_device=lambda: 0,
        device_count=lambda: 1,
        synchronize=lambda device=None: _count("synchronize", waits=1),
        _is_in_bad_fork=lambda: False,
        manual_seed=lambda seed: None,  # It draws from the CPU's generator
        manual_seed_all=lambda seed: None,
        get_rng_state=lambda device=None: torch.get_rng_state(),
        set_rng_state=lambda state, device=None: torch.set_rng_state(state),
        get_amp_supported_dtype=lambda: [torch.bfloat16],
    )
    torch.utils.backend_registration._setup_privateuseone_for_python_backend(NAME, module)
    _run_backward_in_one_thread()
    _register_kernels(library := torch.library.Library("aten", "IMPL"))
    _pretend_to_pin()
    _copy_storages_on_the_host()
    return library  # The kernels last as long as it does


def simulated_device() -> torch.device:
    "Add the simulated device to this process, for good."
    _backend()
    return torch.device(NAME, 0)


def in_fork(
    function: Callable[[], Any],  # It may use the caller's variables; what it prints is lost
) -> Any:  # Its result, which must pickle
    """Call `function` in a copy of this process, and raise with its traceback if it fails.

    With a GPU, autograd starts threads and then refuses to run in a fork. There the function is
    pickled and sent to a new interpreter, which is slower.
    """
    has_gpu = torch.accelerator.is_available()
    context = get_context("loky") if has_gpu else multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def call() -> None:
        torch.set_num_threads(1)  # The parent's threads are not in the copy
        answer: tuple[Any, str | None]
        try:
            answer = function(), None
        except Exception:
            answer = None, traceback.format_exc()
        if (coverage := sys.modules.get("coverage")) and (meter := coverage.Coverage.current()):
            meter.save()
        sender.send(answer)

    (child := context.Process(target=call)).start()
    sender.close()
    try:
        result, failure = receiver.recv()
    except EOFError:
        result, failure = None, "it gave no answer"
    child.join()
    if failure:
        raise RuntimeError(f"the forked process failed: {failure}")
    return result
