// Kept outside the view, so that a race goes on while the reader looks elsewhere.
import { effect } from "@preact/signals";
import { dataset } from "../../state/dataset";
import { Job } from "../../state/job";
import type { KernelResult } from "./kernels";
import type { MethodResult } from "./methods";

export const kernelJob = new Job<KernelResult>();
export const methodJob = new Job<MethodResult>();

effect(() => {
  for (const job of [kernelJob, methodJob]) if (job.data !== dataset.value) job.reset();
});
