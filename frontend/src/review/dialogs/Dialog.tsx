import { signal, useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { pause } from "../player";

export type Fields = Record<string, string>;

export const dialog = signal<VNode | null>(null);

export function open(content: VNode): void {
  pause();
  dialog.value = content;
}

interface Props {
  title: string;
  /** It stays open, with the error, if this fails. With none, there is only a button to close it. */
  save?: (fields: Fields) => Promise<unknown>;
  submit?: string;
  dangerous?: boolean;
  remove?: { label: string; act: () => Promise<unknown> };
  children: ComponentChildren;
}

export function Dialog({ title, save, submit = "Save", dangerous, remove, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  const [error, busy] = [useSignal(""), useSignal(false)];
  useLayoutEffect(() => {
    element.current?.showModal();
    element.current?.querySelector<HTMLInputElement>("input[autofocus]")?.select();
  }, []);
  const close = () => {
    element.current?.close();
    dialog.value = null;
  };
  const run = async (work: () => unknown) => {
    if (busy.value) return;
    busy.value = true;
    try {
      await work();
      close();
    } catch (failure) {
      error.value = (failure as Error).message;
    }
    busy.value = false;
  };
  const onSubmit = (event: Event) => {
    event.preventDefault();
    run(() => save?.(Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement)) as Fields));
  };
  // Enter saves from a box of text too, where Shift and Enter start a new line.
  const onKeyDown = (event: KeyboardEvent) => {
    const { key, shiftKey, isComposing, target } = event;
    if (key !== "Enter" || shiftKey || isComposing || !(target instanceof HTMLTextAreaElement)) return;
    event.preventDefault();
    target.form?.requestSubmit();
  };
  return (
    <dialog ref={element} aria-label={title} onCancel={close}>
      <form autocomplete="off" onSubmit={onSubmit} onKeyDown={onKeyDown}>
        <h2>{title}</h2>
        {children}
        <div role="alert">{error.value && <p class="errors">{error.value}</p>}</div>
        <div class="tools wraps">
          {save && (
            <button type="submit" class={dangerous ? "danger" : "primary"}>
              {submit}
            </button>
          )}
          <button type="button" onClick={close}>
            {save ? "Cancel" : "Close"}
          </button>
          {remove && (
            <button type="button" class="danger" onClick={() => run(remove.act)}>
              {remove.label}
            </button>
          )}
        </div>
      </form>
    </dialog>
  );
}
