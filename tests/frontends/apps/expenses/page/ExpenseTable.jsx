import { money, text } from "../format.js";

export function ExpenseTable({ expenses }) {
  if (expenses.length === 0) return <p>No expenses yet.</p>;
  const total = expenses.reduce((sum, { amount }) => sum + (Number.isFinite(amount) ? amount : 0), 0);
  return (
    <table>
      <thead>
        <tr>
          <th>Merchant</th>
          <th>Amount</th>
        </tr>
      </thead>
      <tbody>
        {expenses.map(({ merchant, amount }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: expenses have no id, and a row holds no state.
          <tr key={index}>
            <td>{text(merchant, "Unknown merchant")}</td>
            <td>{money(amount)}</td>
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th>Total</th>
          <th>{money(total)}</th>
        </tr>
      </tfoot>
    </table>
  );
}
