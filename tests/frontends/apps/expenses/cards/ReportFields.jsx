import { isText } from "../format.js";

export function ReportFields({ title, total, onChange }) {
  const change = (fields) => onChange((edits) => ({ ...edits, ...fields }));
  return (
    <div>
      <label>
        Title
        <input
          defaultValue={isText(title) ? title : ""}
          onChange={({ target }) => change({ title: target.value })}
        />
      </label>
      <label>
        Total
        <input
          type="number"
          step="0.01"
          defaultValue={Number.isFinite(total) ? total : ""}
          onChange={({ target }) => change({ total: target.valueAsNumber })}
        />
      </label>
    </div>
  );
}
