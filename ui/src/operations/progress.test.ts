import { expect, test } from "vitest";
import { task } from "../../test/builders";
import type { Run, RunEvent } from "../api/types";
import { advance, fractionDone, liveSteps, progressMark, waiting } from "./progress";

const step = (index: number): RunEvent => ({ event: "step_started", task: 1, step: index, label: "" });
const within = (done: number, total: number): RunEvent => ({
  event: "step_progress",
  task: 1,
  progress: { done, total },
});
const failed: RunEvent = { event: "task_finished", task: 1, run: { outcome: "failed" } as Run };
const rollingBack: RunEvent = { event: "rolling_back", task: 1 };

test.each([
  {
    name: "progress counts within its step",
    events: [step(1), within(1, 2)],
    fraction: 0.75,
    label: "Running",
  },
  {
    name: "a new step starts from nothing",
    events: [step(0), within(2, 2), step(1)],
    fraction: 0.5,
    label: "Running",
  },
  {
    name: "a step without work is no division by zero",
    events: [step(0), within(0, 0)],
    fraction: 0,
    label: "Running",
  },
  { name: "a rollback is named", events: [step(1), rollingBack], fraction: 0.5, label: "Rolling back" },
  {
    name: "the outcome has the last word",
    events: [step(0), rollingBack, failed],
    fraction: 1,
    label: "Failed",
  },
])("$name", ({ events, fraction, label }) => {
  const tasks = advance([task("a"), task("b")].map(waiting), events);

  expect(tasks.map(fractionDone)).toEqual([0, fraction]);
  expect(tasks.map((progress) => progressMark(progress).label)).toEqual(["Waiting", label]);
});

test("the steps before the one under way are done", () => {
  const states = liveSteps({ ...waiting(task("a")), step: 1 }).map((record) => record.state);
  expect(states).toEqual(["done", "started"]);
});
