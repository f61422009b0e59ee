"""What pilab needs of Numba beyond its documented interface."""


def is_compiling(file: str, function: str) -> bool:
    """Say whether a frame is one under which Numba compiles a function, or loads a cached one."""
    if file.endswith("numba/core/dispatcher.py"):
        return function.endswith(("compile", "_compile_for_args"))
    return file.endswith("numba/core/compiler_lock.py")
