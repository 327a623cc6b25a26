import { change } from "../actions";
import { api } from "../api";
import type { Comment } from "../contract";
import { time } from "../player";
import { standing } from "../store";
import { Dialog, type Fields } from "./Dialog";
import { TimeField, timeIn } from "./fields";

export function CommentDialog({ comment }: { comment?: Comment }) {
  const [path, at] = comment ? [`comments/${comment.id}/`, comment.time] : ["comments/", time.value];
  const save = (fields: Fields) => {
    const body = { time: Math.min(timeIn(fields, "time", at), standing.value.length), text: fields.text };
    return change(() => api(path, comment ? "PUT" : "POST", body), "Saved the comment");
  };
  const remove = comment && { label: "Delete", act: () => change(() => api(path, "DELETE"), "Deleted the comment") };
  return (
    <Dialog title="Comment on a moment" save={save} remove={remove}>
      <label>
        Comment <textarea name="text" rows={4} maxLength={2000} defaultValue={comment?.text} required autofocus />
      </label>
      <TimeField label="Time" name="time" value={at} />
    </Dialog>
  );
}
