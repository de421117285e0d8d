// Each message to the kernel turns its status to busy and back. At each turn, JupyterLab repaints
// its indicators and fetches the tab's icon again, which costs a drag about half of its pictures.

const HOLD_MS = 300;

/** Pass on the news that the kernel is idle only after a moment, and only if it still is. */
export function holdBusy(kernel) {
  // The method is JupyterLab's private one. Without it, the figure is only slower.
  if (!kernel?._updateStatus || Object.hasOwn(kernel, "_updateStatus")) return;
  const update = kernel._updateStatus.bind(kernel);
  let idle = false;
  kernel._updateStatus = (status) => {
    idle = status === "idle";
    if (!idle) update(status);
  };
  setTimeout(() => {
    delete kernel._updateStatus;
    if (idle) update("idle");
  }, HOLD_MS);
}
