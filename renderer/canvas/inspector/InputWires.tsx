import type { ReactNode } from 'react';
import { catalogue } from '../../../operators/catalogue';
import { portKey } from '../../../operators/core/ports';
import { INPUT_EDGE, OUTPUT_EDGE, type Operator } from '../../../operators/core/process';
import { edgePorts, portsOf, titleOf } from '../../../operators/core/wiring';
import { Picker, PickerField } from '../../ui/Picker';
import type { Choice } from '../../ui/SearchList';
import { useDocument } from '../document-context';
import { tryConnect } from '../model/actions';
import { edit } from '../model/documents';
import { canvasAt, nestsAlong } from '../model/edits';

/**
 * Where each input comes from: the way to wire without a mouse. With no operator, the inputs are
 * those of the canvas's right edge.
 */
export function InputWires({ operator }: { operator?: Operator }): ReactNode {
  const { process, view } = useDocument((document) => document);
  const canvas = canvasAt(process, view.trail);
  const nest = nestsAlong(process, view.trail).at(-1);
  const edge = edgePorts(
    canvas,
    nest && portsOf(nest, canvasAt(process, view.trail.slice(0, -1)), catalogue),
  );
  const owner = operator?.id ?? OUTPUT_EDGE;
  const inputs = operator ? portsOf(operator, canvas, catalogue).inputs : edge.outputs;
  const sources: Choice[] = [
    ...edge.inputs.map(({ id }) => ({ id: portKey(INPUT_EDGE, id), label: `Left edge · ${id}` })),
    ...canvas.operators
      .filter(({ id }) => id !== owner)
      .flatMap((other) =>
        portsOf(other, canvas, catalogue).outputs.map(({ id, label }) => ({
          id: portKey(other.id, id),
          label: titleOf(other, catalogue) + (id === 'out' ? '' : ` · ${label}`),
        })),
      ),
    { id: '', label: 'Not wired' },
  ];
  const rewire = (from: string, to: string): void =>
    from
      ? tryConnect({ from, to })
      : edit((draft) => (draft.wires = draft.wires.filter((wire) => wire.to !== to)));

  return inputs.map(({ id, label }) => {
    const to = portKey(owner, id);
    const from = canvas.wires.find((wire) => wire.to === to)?.from ?? '';
    return (
      <div key={id} className="item-field">
        <span className="faint clip">{label}</span>
        <Picker label="Search outputs" choices={sources} onChoose={(chosen) => rewire(chosen, to)}>
          <PickerField label={`Source of ${label}`} isBlank={!from}>
            {sources.find((source) => source.id === from)?.label}
          </PickerField>
        </Picker>
      </div>
    );
  });
}
