import { useSignal, useSignalEffect } from "@preact/signals";
import { dialog } from "./dialogs/Dialog";
import { Heading, Notices } from "./Heading";
import { Picture } from "./Picture";
import { Panels } from "./panels/Panels";
import { Transcript } from "./Transcript";
import { Transport } from "./Transport";
import { TimelinePane } from "./timeline/TimelinePane";
import { announcement } from "./worklist";

const SHOWN_MS = 5000;

export function Review({ title }: { title: string }) {
  return (
    <>
      <Heading title={title} />
      <Notices />
      <Transport />
      <div class="panes">
        <TimelinePane />
        <div class="words">
          <Picture />
          <Transcript />
        </div>
        <Panels />
      </div>
      <Toast />
      <OpenDialog />
    </>
  );
}

const OpenDialog = () => dialog.value;

function Toast() {
  const text = useSignal("");
  useSignalEffect(() => {
    text.value = announcement.value.text;
    const timer = setTimeout(() => {
      text.value = "";
    }, SHOWN_MS);
    return () => clearTimeout(timer);
  });
  return (
    <div class="toast" role="status">
      {text.value && <p>{text.value}</p>}
    </div>
  );
}
