"""The device assert and the examples."""

from harness import JSON, Case, built, reports, run


class Programs(Case):
    def test_the_device_assert_prints_once_and_stops_the_kernel(self):
        result = run(built("CRASHES"), "bounded", "sync", env=JSON)
        self.assertRegex(result.stdout, r"\A\S*crashes.cu:\d+: index \d+ is past 1000\n\Z")
        self.assertEqual(result.stderr.count("index < limit"), 1)
        self.assertRegex(result.stderr, r"crashes.cu:\d+: .*block: \[\d,0,0\], thread: \[\d+,0,0\]")
        self.assertEqual(reports(result.stderr)[0]["name"], "cudaErrorAssert")

    def test_a_device_assert_that_holds_is_silent(self):
        self.assertEqual(self.succeed(built("CRASHES"), "healthy", "sync").stdout, "no fault seen\n")

    def test_a_check_that_runs_on_the_device_lets_only_a_success_pass(self):
        self.assertEqual(self.succeed(built("CRASHES"), "check-holds", "sync").stdout, "no fault seen\n")
        self.assertEqual(reports(run(built("CRASHES"), "check-fails", "sync", env=JSON).stderr)[0]["cause"], "earlier_fault")

    def test_the_demo_verifies_its_result_and_fails_for_real(self):
        output = self.succeed(built("DEMO")).stdout
        for phrase in ("verified", "caught OutOfMemory", "carrying on", "cudaErrorMemoryAllocation", "it aborted"):
            self.assertIn(phrase, output)

    def test_the_device_array(self):
        result = self.succeed(built("DEVICE_ARRAY"))
        for phrase in ("verified", "returns 1", "throws OutOfMemory"):
            self.assertIn(phrase, result.stdout)
        self.assertIn("CURAND_STATUS_LENGTH_NOT_MULTIPLE", result.stderr)
