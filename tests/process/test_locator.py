"""The locator's library and executable, with recorded dumps in place of a GPU."""

import os
import signal
import subprocess

from harness import JSON, ROOT, Case, built, reports, run, stand_in

DUMP = str(ROOT / "tests/dumps/gather.core")
LINE = "  fault   illegal address in gather(float*, long) at faults.cu:20, block (2,0,0)\n"
FAULT = "$UNLOCATED start fault idle"


class Locator(Case):
    def env(self, dump):
        return stand_in(TMPDIR=str(self.scratch), FAKE_DUMP=dump)

    def located(self, ending, dump="", **env):
        steps = {"exit-0": ["fault"] if dump else [], "exit-5": ["fault", "exit-5"]}.get(ending, ["fault", ending])
        return run(built("LOCATED"), "start", *steps, env=self.env(dump) | {"GPUCHECK_LOCATE": "1"} | env)

    def wrap(self, script, *options, **more):
        return run(built("LOCATE"), *options, "--", "sh", "-c", script, env=self.env(DUMP), **more)

    def assertClean(self):
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_a_failed_check_carries_the_fault_and_the_private_dump_goes(self):
        result = self.located("abort", DUMP)
        self.assertIn(LINE, result.stderr)
        self.assertEqual(self.located("warn", DUMP).returncode, 0)
        self.assertClean()

    def test_it_is_off_unless_asked(self):
        result = self.located("warn", DUMP, GPUCHECK_LOCATE="0")
        self.assertEqual((result.returncode, "CUDA_ERROR_ILLEGAL_ADDRESS" in result.stderr, "  fault" in result.stderr), (0, True, False))
        self.assertClean()

    def test_an_unchecked_fault_is_reported_at_exit(self):
        for ending, code in (("exit-0", 1), ("exit-5", 5)):
            result = self.located(ending, DUMP)
            self.assertEqual((result.returncode, result.stdout, result.stderr.count(LINE)), (code, "", 1))
        self.assertEqual(self.located("exit-0").returncode, 0)
        self.assertEqual(self.located("exit-0", DUMP, LAST_WORDS="kept").stdout, "kept\n")
        self.assertClean()

    def test_a_dump_is_kept_on_request_or_if_it_is_the_users(self):
        for env in ({"GPUCHECK_LOCATE_KEEP": "on"}, {"CUDA_COREDUMP_FILE": f"{self.scratch}/[mine].%p"}):
            (report,) = reports(self.located("warn", DUMP, **JSON, **env).stderr)
            self.assertTrue(os.path.exists(report["fault"]["dump"]))

    def test_each_obstacle_is_mentioned_once_and_the_report_goes_on(self):
        for phrase, arguments, env in (
            ("cannot make a directory", [DUMP], {"TMPDIR": "/nonexistent"}),
            ("forbids dumps", [DUMP], {"CUDA_ENABLE_COREDUMP_ON_EXCEPTION": "0"}),
            ("wrote no dump", [], {}),
            ("not a GPU core dump", [__file__], {}),
        ):
            notice, report = reports(self.located("warn", *arguments, **JSON, **env).stderr)
            self.assertIn(phrase, notice["message"])
            self.assertEqual(report["cause"], "earlier_fault")
        self.assertClean()

    def test_the_executable_explains_a_dump(self):
        self.assertIn(LINE, self.succeed(built("LOCATE"), DUMP).stdout)
        (fault,) = reports(self.succeed(built("LOCATE"), "--json", ROOT / "tests/dumps/scatter.core").stdout)
        self.assertEqual((fault["line"], fault["inlined_at"][0]["line"], fault.get("block")), (13, 16, None))
        self.assertIn("-lineinfo", self.succeed(built("LOCATE"), ROOT / "tests/dumps/gather-no-lineinfo.core").stdout)
        self.assertIn("--json", self.succeed(built("LOCATE"), "--help").stdout)

    def test_bad_files_and_arguments_get_one_line_and_a_status(self):
        os.mkfifo(self.scratch / "fifo")
        for code, *arguments in ([1, __file__], [1, "/nonexistent"], [1, self.scratch / "fifo"], [2], [2, "--"], [2, "--what"], [127, "--", "/nonexistent"]):
            result = run(built("LOCATE"), *arguments)
            self.assertEqual((result.returncode, result.stdout, result.stderr.count("\n")), (code, "", 1), arguments)

    def test_a_command_keeps_its_streams_and_status(self):
        result = self.wrap("cat; echo err >&2; exit 7", stdin=None, input="in")
        self.assertEqual((result.returncode, result.stdout, result.stderr), (7, "in", "err\n"))
        self.assertEqual(self.wrap("kill -TERM $$").returncode, -signal.SIGTERM)
        self.assertClean()

    def test_a_command_that_faulted_does_not_exit_0(self):
        for script, code in ((FAULT, 1), (FAULT + "; exit 7", 7)):
            result = self.wrap(script)
            self.assertEqual((result.returncode, result.stderr.count(LINE)), (code, 1))
        self.assertClean()
        self.assertTrue(os.path.exists(reports(self.wrap(FAULT, "--json", "--keep").stderr)[0]["dump"]))

    def test_a_command_still_finds_symbols_relative_to_itself(self):
        # Seen from the program, the next dlsym is the preloaded one. Seen from that library, it would be the C library's.
        self.assertRegex(self.succeed(built("LOCATE"), "--", built("LOCATED"), "next-dlsym").stdout, "libgpucheck-preload.so")

    def test_a_signal_reaches_the_command(self):
        script = "trap 'exit 9' TERM; echo ready; for i in $(seq 100); do sleep 0.1; done"
        with subprocess.Popen([built("LOCATE"), "--", "sh", "-c", script], stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            process.terminate()
            self.assertEqual(process.wait(), 9)
