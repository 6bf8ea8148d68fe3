"""What the client scripts share: a private home, device choice, the launch log and the tally."""
import collections
import contextlib
import ctypes
import json
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time

HERE = os.path.dirname(os.path.realpath(__file__))
SCRIPT = os.path.realpath(sys.argv[0])
DEVICE = os.environ.get("CLIENT_DEVICE", "cpu")
FULL = os.environ.get("CLIENT_FULL") == "1"
TIMEOUT = float(
    os.environ.get("CLIENT_TIMEOUT", 1200 if FULL else 180)
)  # seconds for any one process


Figure = collections.namedtuple("Figure", "value unit")  # a unit that ends in /s is a rate


class Failed(Exception):
    pass


def require(condition, message):
    if not condition:
        raise Failed(message)


def run(*argv, status=0):
    """Runs a command and returns all its output. status=None accepts any exit but a signal."""
    with tempfile.TemporaryFile() as log:
        child = subprocess.Popen(
            argv, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )
        try:
            code = child.wait(TIMEOUT)
        except subprocess.TimeoutExpired:
            code = "timeout"
        finally:
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)
                child.wait()
        log.seek(0)
        text = log.read().decode(errors="replace")
    if code == status or (status is None and code != "timeout" and code >= 0):
        return text
    how = signal.strsignal(-code) if code != "timeout" and code < 0 else code
    raise Failed(f"{os.path.basename(argv[0])} ended with {how}: {text.strip()[-600:]}")


def _log_size():
    return os.path.getsize(os.environ["CLIENT_LAUNCH_LOG"])


def _logged_since(position):
    with open(os.environ["CLIENT_LAUNCH_LOG"], errors="replace") as log:
        log.seek(position)
        return [tuple(line.rstrip("\n").partition(" ")[::2]) for line in log]


@contextlib.contextmanager
def on_device(launches=True):
    """Fails unless the block launched a kernel and no build or launch was refused.
    Yields a list that, after the block, holds the (event, detail) pairs of the launch log."""
    seen, logged = [], _log_size()
    yield seen
    seen += _logged_since(logged)
    refused = [" ".join(pair)[:200] for pair in seen if pair[0].startswith("failed-")]
    require(not refused, f"the implementation refused: {refused[:3]}")
    require(
        not launches or details(seen, "launch"), "no OpenCL kernel was launched (silent fallback)"
    )


def details(seen, event):
    return [detail for name, detail in seen if name == event]


def from_binaries(seen):
    require(
        details(seen, "binary") and not details(seen, "source"),
        "the client's binary cache was not used",
    )


def close(got, want, tolerance=0, outliers=0.0):
    """At most the fraction `outliers` of the elements may differ by more than `tolerance`."""
    import numpy as np

    got, want = np.asarray(got), np.asarray(want)
    require(got.shape == want.shape and got.size, f"shape {got.shape}, expected {want.shape}")
    error = np.abs(got.astype(np.result_type(got, float)) - want)
    wrong = got != want if tolerance == 0 else ~(error <= tolerance)
    require(
        wrong.mean() <= outliers,
        f"{wrong.sum()} of {wrong.size} values are off, by up to {error.max():g}",
    )


def median_seconds(action):
    """Of at least five runs and half a second."""
    samples = []
    while len(samples) < 5 or sum(samples) < 0.5:
        start = time.perf_counter()
        action()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def device():
    """The first device of the wanted type: its platform index, device index and name."""
    found = json.loads(os.environ["CLIENT_FOUND"])
    require(found, f"no OpenCL {DEVICE} device")
    return found


def _find_device():
    cl, pointer, size = ctypes.CDLL("libOpenCL.so.1"), ctypes.c_void_p, ctypes.c_size_t
    platforms, devices, count = (pointer * 64)(), (pointer * 64)(), ctypes.c_uint()
    kind, name = ctypes.c_uint64(), ctypes.create_string_buffer(1024)
    if cl.clGetPlatformIDs(64, platforms, ctypes.byref(count)):
        return None
    for p in range(count.value):
        if cl.clGetDeviceIDs(
            pointer(platforms[p]), ctypes.c_uint64(0xFFFFFFFF), 64, devices, ctypes.byref(count)
        ):
            continue
        for d in range(count.value):
            cl.clGetDeviceInfo(pointer(devices[d]), 0x1000, size(8), ctypes.byref(kind), None)
            cl.clGetDeviceInfo(pointer(devices[d]), 0x102B, size(1024), name, None)
            if kind.value & {"cpu": 2, "gpu": 4}[DEVICE]:
                return p, d, name.value.decode()
    return None


def _enter(home):
    vendors = os.environ.get("OCL_ICD_VENDORS", "")
    if os.path.exists(vendors):
        os.environ["OCL_ICD_VENDORS"] = os.path.abspath(vendors) + "/" * os.path.isdir(vendors)
    for name in "HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "TMPDIR":
        os.environ[name] = os.path.join(home, name.lower())
        os.mkdir(os.environ[name])
    os.environ["LC_ALL"] = "C.UTF-8"
    os.environ.pop("LANGUAGE", None)
    os.chdir(home)
    run("cc", "-O1", "-shared", "-fPIC", "-o", "launch_log.so", os.path.join(HERE, "launch_log.c"))
    open("launch.log", "w").close()
    os.environ.update(OPENCL_LAYERS=f"{home}/launch_log.so",
                      CLIENT_LAUNCH_LOG=f"{home}/launch.log")
    run(sys.executable, SCRIPT, "--find-device")
    with open("device.json") as found:
        os.environ["CLIENT_FOUND"] = found.read()


def _code_since(position):
    """What the client gave to the implementation: the kernels that it launched, and the numbers
    that its build options define."""
    seen = _logged_since(position)
    options = " ".join(details(seen, "build") + details(seen, "compile"))
    return {"kernels": sorted(set(details(seen, "launch"))),
            "macros": sorted(set(re.findall(r"-D ?(\w+=\d+)\b", options)))}


def _attempt(name, case):
    start, logged = time.monotonic(), _log_size()
    try:
        outcome = case()
    except Exception as error:
        kind = "" if isinstance(error, Failed) else f"{type(error).__name__}: "
        return f"FAIL {name}: {kind}{' '.join(str(error).split())[:700]}"
    line = f"ok   {name} ({time.monotonic() - start:.1f} s)"
    if isinstance(outcome, Figure):
        line += f": {outcome.value:.6g} {outcome.unit} {json.dumps(_code_since(logged))}"
    return line


def _in_worker(mode, names):
    """Runs cases in a child process, so that a crash costs one case and not the tally."""
    while names:
        open("results", "w").close()
        try:
            run(sys.executable, SCRIPT, *mode, "--worker", *names)
            death = None
        except Failed as error:
            death = " ".join(str(error).split())
        with open("results") as results:
            lines = results.read().splitlines()
        yield from lines
        names = names[len(lines):]
        if death or names:
            yield f"FAIL {names[0] if names else 'exit'}: {death or 'the process exited early'}"
            names = names[1:]


def main(*groups, workers=False, figures=None):
    """Each group maps case names to functions. With workers=True each group gets a process of its
    own. Arguments, if any, name the cases to run. After --measure, the cases are the `figures`,
    each of which returns a Figure."""
    args, mode = sys.argv[1:], []
    if args[:1] == ["--measure"]:
        mode, args, groups = args[:1], args[1:], [figures or {}]
    cases = {name: case for group in groups for name, case in group.items()}
    if args[:1] == ["--find-device"]:
        with open("device.json", "w") as found:
            return json.dump(_find_device(), found)
    if args[:1] == ["--worker"]:
        with open("results", "a") as results:
            for name in args[1:]:
                print(_attempt(name, cases[name]), file=results, flush=True)
        return
    if DEVICE not in ("cpu", "gpu") or set(args) - set(cases):
        sys.exit(f"usage: [CLIENT_DEVICE=cpu|gpu] {sys.argv[0]} [--measure] [CASE...]\n"
                 f"cases: {' '.join(cases)}")

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    home = tempfile.mkdtemp(prefix=f"client-{os.path.basename(SCRIPT)}-")
    passed = failed = 0
    try:
        _enter(home)
        print("device:", os.environ["CLIENT_FOUND"], flush=True)
        for group in groups:
            names = [name for name in group if not args or name in args]
            here = (_attempt(name, cases[name]) for name in names)
            for line in _in_worker(mode, names) if workers else here:
                print(line, flush=True)
                passed += line.startswith("ok")
                failed += not line.startswith("ok")
    except (Failed, OSError) as error:
        print("FAIL setup:", error)
        failed += 1
    except KeyboardInterrupt:
        print("FAIL interrupted")
        failed += 1
    finally:
        if os.environ.get("CLIENT_KEEP") == "1":
            print("kept", home)
        else:
            shutil.rmtree(home, ignore_errors=True)
    print(f"{passed} passed, {failed} failed")
    sys.exit(1 if failed or not passed else 0)
