// Notes when the stream's first sample was captured, and the frame in which each item first shows as done.
const probe = { zero: Number.POSITIVE_INFINITY, ticks: {}, commands: {} };
window.probe = probe;
window.WebSocket = class extends WebSocket {
  constructor(...options) {
    super(...options);
    this.addEventListener("message", ({ data }) => {
      const groups = JSON.parse(data).case?.view.groups ?? [];
      const done = groups.flatMap((group) => group.items).filter((item) => item.state === "done");
      requestAnimationFrame(() => {
        for (const item of done) probe.ticks[item.code] ??= performance.now() / 1000;
      });
    });
  }

  send(frame) {
    if (typeof frame === "string") {
      const command = JSON.parse(frame);
      probe.commands[command.type] ??= command;
    } else {
      const bytes = new DataView(frame.buffer ?? frame);
      const chunks = bytes.getUint32(16, true) + (bytes.byteLength - 20) / 3200;
      // No chunk is sent before its last sample, so the promptest one dates the stream.
      probe.zero = Math.min(probe.zero, performance.now() / 1000 - chunks / 10);
    }
    super.send(frame);
  }
};
