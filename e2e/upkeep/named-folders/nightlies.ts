/** The nightlies in backup.tar.gz, which the first release stored. It read none of their names, arguments or lengths. */
import { benchResult, vllmLog } from "../../support/bench-results";
import { dayOf } from "../../support/histories";

export const NIGHTS = 6;

export const NIGHTLIES = {
  named: (speed) => [{ "h200_tp4_fp8/in1000_out1000.json": benchResult("named", 8, speed) }, {}],
  logged: (speed) => [
    {
      "result.json": benchResult("logged", 8, speed),
      "server.log": vllmLog("'tensor_parallel_size': 2, 'max_num_seqs': 64"),
    },
    { hardware: "B200" },
  ],
  form: (speed) => [
    { "result.json": benchResult("form", 8, speed) },
    { hardware: "NVIDIA H100 PCIe", isl: 1000, osl: 1000, test: "test_perf.py::test_form" },
  ],
};

export function postNight(api, name: string, night: number, speed = 1000 + night) {
  const [files, fields] = NIGHTLIES[name](speed);
  return api.runs(files, { ...fields, build: `night-${night}`, startedAt: dayOf(night) });
}
