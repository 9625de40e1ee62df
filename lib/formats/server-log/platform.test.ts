import { expect, test } from "vitest";
import { summaryJson } from "@/lib/formats/testing/samples";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";

const runWith = async (name, text) => (await judgeFiles({ "s.json": summaryJson({ errored: 1 }), [name]: text }))[0];
const pod = (status) => ({
  apiVersion: "v1",
  kind: "Pod",
  status: { containerStatuses: [{ name: "server", ...status }] },
});
const describePod = (heading, reason, code) =>
  `Containers:\n  server:\n    ${heading}:     Terminated\n      Reason:       ${reason}\n      Exit Code:    ${code}\n`;
const inspect = (state) => JSON.stringify([{ Id: "9f", State: { Status: "exited", ...state } }], null, 4);
const OOM = { lastState: { terminated: { exitCode: 137, reason: "OOMKilled" } } };

test.each([
  ["pod.txt", describePod("Last State", "OOMKilled", 137), "OOMKilled"],
  ["pod.txt", describePod("Last State", "Error", 137), "code 137, and was restarted"],
  ["pod.txt", describePod("State", "Error", 139), "code 139"],
  ["pod.txt", "Status:   Failed\nReason:   Evicted\n", "Evicted"],
  ["pod.json", JSON.stringify(pod(OOM), null, 2), "OOMKilled"],
  ["pod.json", JSON.stringify(pod({ ...OOM, image: "x".repeat(20_000) })), "OOMKilled"],
  [
    "pod.yaml",
    "kind: Pod\nstatus:\n  containerStatuses:\n  - state:\n      terminated:\n        exitCode: 137\n        reason: OOMKilled\n",
    "OOMKilled",
  ],
  ["pods.txt", "NAME       READY   STATUS      RESTARTS\ndecode-0   0/1     OOMKilled   0\n", "decode-0"],
  [
    "events.txt",
    "2m   Normal   Killing   pod/w   Container server failed liveness probe, will be restarted\n",
    "liveness",
  ],
  ["events.txt", "2m   Warning   OOMKilling   node/n7   Memory cgroup: killed 41\n", "OOMKilling"],
  ["events.txt", "2m   Warning   Evicted   pod/w   The node was low on resource: memory\n", "Evicted"],
  ["events.json", JSON.stringify({ items: [{ kind: "Event", involvedObject: {}, reason: "Preempted" }] }), "Preempted"],
  ["compose.log", "server-1  | working\nserver-1 exited with code 137\n", "code 137"],
  ["compose.log", "stack_server_1 exited with code 1\n", "code 1"],
  ["inspect.json", inspect({ OOMKilled: true, ExitCode: 137 }), "OOMKilled"],
  ["inspect.json", inspect({ OOMKilled: false, ExitCode: 139 }), "code 139"],
  ["ps.txt", '9f   vllm   "serve"   2 hours ago   Exited (139) 5 minutes ago   server\n', "Exited (139)"],
  ["ps.json", '{"Service":"server","ExitCode":139,"Status":"Exited (139) 2 minutes ago"}\n', "Exited (139)"],
  ["events.log", "2026-05-13T21:00:00.1Z container oom 9f (name=server)\n", "container oom"],
  ["pods.txt", "NAME       READY   STATUS   RESTARTS\ndecode-0   0/1     Error    0\n", "decode-0"],
  ["events.txt", "2m   Warning   DeadlineExceeded   job/b   Job was active too long\n", "DeadlineExceeded"],
  ["slurm-41.out", "srun: error: n7: task 0: Out Of Memory\n", "Out Of Memory"],
  ["sacct.txt", "JobID   JobName   State ExitCode\n4100.0   server OUT_OF_ME+    0:125\n", "OUT_OF_ME+"],
  ["sacct.csv", "JobID|JobName|State|ExitCode\n4100|bench|TIMEOUT|0:0\n", "TIMEOUT"],
  ["job.txt", "JobId=4100 JobName=bench\n   JobState=NODE_FAIL Reason=None\n", "NODE_FAIL"],
  ["slurm-41.out", "slurmstepd: error: Detected 1 oom_kill event in StepId=41.0.\n", "oom_kill"],
  [
    "slurm-41.out",
    "slurmstepd: error: *** JOB 41 ON n7 CANCELLED AT 2026-05-13T22:00:00 DUE TO PREEMPTION ***\n",
    "PREEMPTION",
  ],
])("a death in %s fails the run: %j", async (name, text, says) => {
  const run = await runWith(name, text);
  expect(run.verdict).toBe("fail");
  expect(run.findings[0]).toMatchObject({ file: name, message: expect.stringContaining(says) });
});

test.each([
  ["pod.txt", describePod("State", "Completed", 0)],
  ["pod.txt", describePod("State", "Error", 143)],
  ["pod.json", JSON.stringify(pod({ state: { running: {} }, lastState: {} }), null, 2)],
  ["inspect.json", inspect({ OOMKilled: false, ExitCode: 0, OomKillDisable: false })],
  ["compose.log", "client-1 exited with code 0\nAborting on container exit...\nserver-1 exited with code 137\n"],
  ["pod.txt", `Init ${describePod("Last State", "Error", 1)}`],
  ["pods.txt", "decode-0   1/1   Running   0\nfluentd-x7   0/1   CrashLoopBackOff   41\n"],
  ["ps.txt", '9f   redis   "redis"   3 weeks ago   Exited (139) 3 weeks ago   old\n'],
  ["scrape.txt", 'kube_pod_container_status_terminated_reason{reason="OOMKilled",pod="w"} 0\n'],
  ["sacct.txt", "4100   bench   COMPLETED   0:0\n4100.0   server   CANCELLED+   0:15\n"],
  ["job.log", "+ kubectl get pods | grep -c OOMKilled\nThe probe exited with code 1\nExit Code: 2\nNCCL_TIMEOUT 600\n"],
])("nothing died in %s: %j", async (name, text) => {
  expect((await runWith(name, text)).verdict).toBe("pass");
});
