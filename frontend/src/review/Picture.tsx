// The video, or the camera's frames. Both follow the clock, and the sound comes from the case's one track.
import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { Maximize2, Minimize2, SwitchCamera } from "lucide-preact";
import { useRef } from "preact/hooks";
import { config } from "./api";
import type { Recording } from "./contract";
import { playing, speed, time } from "./player";
import { countUntil, frameTimes, standing } from "./store";

const FRAME_LASTS_S = 3;
// A small drift is made up by speed, since a seek freezes the picture.
const [NUDGE_AFTER_S, SEEK_AFTER_S] = [0.08, 1];

export function Picture() {
  const [large, angle] = [useSignal(false), useSignal(0)];
  const videos = standing.value.recordings.filter(({ picture }) => picture !== "none");
  const covering = useComputed(() => {
    const now = standing.value.recordings.filter((r) => r.picture !== "none" && r.start <= time.value);
    return now
      .filter(({ end }) => time.value <= end)
      .map(({ id }) => id)
      .join();
  });
  const angles = videos.filter(({ id }) => covering.value.includes(id));
  const video = angles[angle.value % angles.length];
  if (!videos.length && !standing.value.frames) return null;
  const resize = () => {
    large.value = !large.value;
  };
  return (
    <section class={large.value ? "picture large" : "picture"} aria-label="Picture">
      {video?.picture === "ready" ? (
        <Video key={video.id} recording={video} />
      ) : video ? (
        <p>{waiting(video)}</p>
      ) : (
        <Frame />
      )}
      <div>
        {angles.length > 1 && (
          <button type="button" class="icon" aria-label="Other camera" onClick={() => angle.value++}>
            <SwitchCamera aria-hidden />
          </button>
        )}
        <button type="button" class="icon" aria-label="Large picture" aria-pressed={large.value} onClick={resize}>
          {large.value ? <Minimize2 aria-hidden /> : <Maximize2 aria-hidden />}
        </button>
      </div>
    </section>
  );
}

function waiting({ picture, share_done }: Recording): string {
  if (picture === "failed") return "The picture cannot be shown. See the Case tab.";
  const work = picture === "redacting" ? "Redacting the upload" : "Preparing the picture";
  return `${work}: ${Math.round(share_done * 100)} %`;
}

function Video({ recording: { id, start } }: { recording: Recording }) {
  const element = useRef<HTMLVideoElement>(null);
  const [loads, broken] = [useSignal(0), useSignal(false)];
  useSignalEffect(() => {
    const [video, wanted, runs, rate] = [element.current, time.value - start, playing.value, speed.value];
    if (!video || !loads.value) return;
    const behind = Math.min(wanted, video.duration) - video.currentTime;
    if (!video.seeking && Math.abs(behind) > (runs ? SEEK_AFTER_S * rate : NUDGE_AFTER_S)) video.currentTime = wanted;
    const nudged = rate * (Math.abs(behind) > NUDGE_AFTER_S * rate ? 1 + Math.sign(behind) / 5 : 1);
    if (video.playbackRate !== nudged) video.playbackRate = nudged;
    if (!runs) video.pause();
    else if (video.paused && wanted < video.duration - NUDGE_AFTER_S) video.play().catch(() => {});
  });
  const fail = () => {
    broken.value = true;
  };
  if (broken.value) return <p>The picture could not be played. Reload the page to try again.</p>;
  const source = `${config.api}recordings/${id}/video/?v=${standing.value.redacted.length}`;
  const follow = () => loads.value++;
  return (
    <video ref={element} src={source} muted playsInline onLoadedMetadata={follow} onSeeked={follow} onError={fail} />
  );
}

function Frame() {
  const taken = useComputed(() => {
    const latest = frameTimes.value[countUntil(frameTimes.value, time.value, (each) => each) - 1];
    return latest !== undefined && time.value - latest <= FRAME_LASTS_S ? latest : null;
  });
  if (taken.value === null) return <p>No picture at this moment</p>;
  return <img src={`${config.api}frame/?at=${taken.value}`} alt="The bay, as its camera saw it at this moment" />;
}
