import { Pencil, Plus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { change, sendUndo } from "../actions";
import { api, can } from "../api";
import type { FollowUp } from "../contract";
import { CommentDialog } from "../dialogs/CommentDialog";
import { open } from "../dialogs/Dialog";
import { FollowUpDialog } from "../dialogs/FollowUpDialog";
import { place } from "../place";
import { attempt, changes, comments, followUps, mayCorrect, standing } from "../store";
import { day, when } from "../wording";
import { goTo } from "../worklist";

export function Notes() {
  return (
    <>
      {standing.value.summary && (
        <>
          <h2>Summary at sign-off</h2>
          <p class="prose">{standing.value.summary}</p>
        </>
      )}
      <h2>
        Follow-up actions <small>{followUps.value.length || "none"}</small>
      </h2>
      <ul class="rows">
        {followUps.value.map((followUp) => (
          <FollowUpRow key={followUp.id} followUp={followUp} />
        ))}
      </ul>
      <Add label="Add an action" act={() => open(<FollowUpDialog />)} />
      <h2>
        Comments <small>{comments.value.length || "none"}</small>
      </h2>
      <ul class="rows">
        {comments.value.map((comment) => (
          <Timed
            key={comment.id}
            time={comment.time}
            text={comment.text}
            author={comment.author}
            made={comment.created_at}
          >
            {comment.mine && can("review") && (
              <Edit label="Edit the comment" act={() => open(<CommentDialog comment={comment} />)} />
            )}
          </Timed>
        ))}
      </ul>
      <Add label="Add a comment" act={() => open(<CommentDialog />)} />
      <h2>
        Corrections <small>{changes.value.length || "none"}</small>
      </h2>
      <ul class="rows">
        {changes.value.toReversed().map(({ seq, time, summary, author, made_at, undone, undoable }) => (
          <Timed key={seq} time={time} text={undone ? `${summary} (undone)` : summary} author={author} made={made_at}>
            {undoable && mayCorrect.value && (
              <button type="button" onClick={() => attempt(() => change(() => sendUndo(seq), "Undone"))}>
                Undo
              </button>
            )}
          </Timed>
        ))}
      </ul>
    </>
  );
}

function Timed(props: { time: number; text: string; author: string; made: string; children: ComponentChildren }) {
  return (
    <li class="row note">
      <button type="button" class="plays" onClick={() => goTo(props.time)}>
        <time>{place(props.time)}</time>
        <span>
          {props.text}{" "}
          <small>
            {props.author}, {when(props.made)}
          </small>
        </span>
      </button>
      {props.children}
    </li>
  );
}

function FollowUpRow({ followUp }: { followUp: FollowUp }) {
  const { id, text, owner, due_on, done_at, done_by } = followUp;
  const toggle = () =>
    attempt(() => change(() => api(`follow-ups/${id}/`, "PUT", { text, owner, due_on, done: !done_at })));
  const status = done_at ? `done by ${done_by}, ${when(done_at)}` : due_on && `due ${day(due_on)}`;
  return (
    <li class="row note">
      <label>
        <input type="checkbox" checked={done_at !== null} disabled={!can("review")} onChange={toggle} />
        <span>
          {text} <small>{[owner, status].filter(Boolean).join(" · ")}</small>
        </span>
      </label>
      {can("review") && <Edit label="Edit the action" act={() => open(<FollowUpDialog followUp={followUp} />)} />}
    </li>
  );
}

function Add({ label, act }: { label: string; act: () => void }) {
  return (
    can("review") && (
      <div class="tools">
        <button type="button" onClick={act}>
          <Plus aria-hidden /> {label}
        </button>
      </div>
    )
  );
}

function Edit({ label, act }: { label: string; act: () => void }) {
  return (
    <button type="button" class="icon" aria-label={label} onClick={act}>
      <Pencil aria-hidden />
    </button>
  );
}
