import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  completionKeymap,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Annotation, EditorState, type Extension } from '@codemirror/state';
import {
  EditorView,
  keymap,
  lineNumbers,
  placeholder as placeholderText,
  tooltips,
} from '@codemirror/view';
import { useEffect, useEffectEvent, useLayoutEffect, useRef, type ReactNode } from 'react';
import type { Problem, Span } from '../../operators/core/problem';
import { floatingLayer } from '../ui/menus';
import { editorTheme } from './editor-theme';

export interface CodeEditorProps {
  label: string;
  value: string;
  /** Absent for text that is only to be read. */
  onChange?: (value: string) => void;
  onSelect?: (selection: Span) => void;
  placeholder?: string;
  /** Marked in place, if it has a span. */
  problem?: Problem;
  /** A whole script, with line numbers, that takes the focus. Otherwise a field of a form. */
  isScript?: boolean;
  /** Takes the focus when it appears, with the cursor at the end. */
  takesFocus?: boolean;
  className?: string;
}

const fromOutside = Annotation.define<boolean>();
// Enter always makes a new line, so that a finished word is never swapped for a suggestion.
const KEYS = [
  ...completionKeymap.filter(({ key }) => key !== 'Enter'),
  { key: 'Tab', run: acceptCompletion },
  ...closeBracketsKeymap,
  ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
  ...historyKeymap,
];

/** A code editor for any language. `language` is read once, when the editor is made. */
export function CodeEditor(props: CodeEditorProps & { language: () => Extension }): ReactNode {
  const { value, problem, className } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const latest = useEffectEvent(() => props);

  useLayoutEffect(() => {
    const {
      label,
      language,
      placeholder = '',
      isScript,
      takesFocus,
      onChange,
      value: doc,
    } = latest();
    const editor = new EditorView({
      doc,
      selection: { anchor: takesFocus ? doc.length : 0 },
      parent: host.current ?? undefined,
      extensions: [
        editorTheme,
        language(),
        history(),
        bracketMatching(),
        closeBrackets(),
        autocompletion({ icons: false, defaultKeymap: false, maxRenderedOptions: 10 }),
        tooltips({ parent: floatingLayer() }),
        // By itself, the editor shows suggestions that were on their way when it lost the focus.
        EditorView.domEventHandlers({
          blur({ relatedTarget }, blurred) {
            if (!floatingLayer().contains(relatedTarget as Node | null)) closeCompletion(blurred);
          },
        }),
        placeholderText(placeholder),
        keymap.of(KEYS),
        isScript ? [lineNumbers(), keymap.of(searchKeymap)] : EditorView.lineWrapping,
        EditorView.editorAttributes.of({ class: isScript ? 'script' : '' }),
        EditorState.readOnly.of(!onChange),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ state, docChanged, selectionSet, transactions }) => {
          const { from, to } = state.selection.main;
          if (docChanged || selectionSet) latest().onSelect?.({ start: from, end: to });
          if (docChanged && !transactions.some((each) => each.annotation(fromOutside)))
            latest().onChange?.(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    if (isScript || takesFocus) editor.focus();
    // A key that runs something is taken on its way here, and would leave suggestions over the result.
    const dismiss = ({ key, defaultPrevented }: KeyboardEvent): void => {
      if (editor.hasFocus && (key === 'Enter' || defaultPrevented)) closeCompletion(editor);
    };
    window.addEventListener('keydown', dismiss, true);
    return () => {
      window.removeEventListener('keydown', dismiss, true);
      editor.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.toString() === value) return;
    editor.dispatch({
      changes: { from: 0, to: editor.state.doc.length, insert: value },
      annotations: fromOutside.of(true),
    });
  }, [value]);

  const { start, end = 0 } = problem?.span ?? {};
  const message = problem?.message ?? '';
  useEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const { length } = editor.state.doc;
    const marks =
      start === undefined || start > length
        ? []
        : [{ from: start, to: Math.min(end, length), severity: 'error' as const, message }];
    const reveal = marks[0] && latest().isScript ? EditorView.scrollIntoView(marks[0].from) : [];
    editor.dispatch(setDiagnostics(editor.state, marks), { effects: reveal });
  }, [start, end, message]);

  return <div ref={host} className={className} />;
}
