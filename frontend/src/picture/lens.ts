const LONGEST_SIDE = 640;
const QUALITY = 0.7;

export interface Lens {
  stream: MediaStream;
  /** Null while the camera gives none. */
  picture(): Promise<Blob | null>;
  isAlive(): boolean;
  close(): void;
}

/** The camera that faces away from the screen, if the device has two. */
export async function openLens(): Promise<Lens> {
  if (!isSecureContext) throw new Error("A browser gives the camera only to HTTPS.");
  const wanted = { facingMode: "environment", width: LONGEST_SIDE, frameRate: 5 };
  const stream = await navigator.mediaDevices.getUserMedia({ video: wanted });
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, srcObject: stream });
  const canvas = document.createElement("canvas");
  return {
    stream,
    async picture() {
      // A locked screen pauses it. It is not waited for, since a camera that gives nothing never starts.
      if (video.paused) video.play().catch(() => {});
      if (!video.videoWidth || stream.getVideoTracks()[0]?.muted) return null;
      const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
      canvas.width = video.videoWidth * scale;
      canvas.height = video.videoHeight * scale;
      canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
      return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
    },
    isAlive: () => stream.active,
    close() {
      for (const track of stream.getTracks()) track.stop();
    },
  };
}
