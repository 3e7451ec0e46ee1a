import { Environment, type Optional } from "@marcbachmann/cel-js";
import { parseQuantity } from "../quantity.ts";

class Quantity {
  readonly amount: bigint;

  constructor(text: string) {
    const amount = parseQuantity(text);
    if (amount === undefined) throw new Error("a value is not a quantity");
    this.amount = amount;
  }
}

/** The receiver of `sets.contains` and related functions. */
class Sets {}

function compare(a: Quantity, b: Quantity): bigint {
  return BigInt(Math.sign(Number(a.amount - b.amount)));
}

/** CEL with the parts of Kubernetes' own libraries that transition rules use: quantities, sets and optionals. */
export function createEnvironment(): Environment {
  const environment = new Environment({ enableOptionalTypes: true, homogeneousAggregateLiterals: false });
  const holds = (rule: string) => (self: unknown, oldSelf: unknown) => environment.evaluate(rule, { self, oldSelf });
  const contains = holds("oldSelf.all(item, item in self)");
  const intersects = holds("oldSelf.exists(item, item in self)");
  const same = holds("self == oldSelf");
  return environment
    .registerVariable("self", "dyn")
    .registerVariable("oldSelf", "dyn")
    .registerOperator("optional<dyn> == optional<dyn>", (a: Optional, b: Optional) =>
      a.hasValue() && b.hasValue() ? same(a.value(), b.value()) : a.hasValue() === b.hasValue(),
    )
    .registerType("Quantity", Quantity)
    .registerFunction("quantity(string): Quantity", (text: string) => new Quantity(text))
    .registerFunction("isQuantity(string): bool", (text: string) => parseQuantity(text) !== undefined)
    .registerFunction("Quantity.compareTo(Quantity): int", compare)
    .registerFunction("Quantity.isGreaterThan(Quantity): bool", (a: Quantity, b: Quantity) => compare(a, b) > 0n)
    .registerFunction("Quantity.isLessThan(Quantity): bool", (a: Quantity, b: Quantity) => compare(a, b) < 0n)
    .registerOperator("Quantity == Quantity", (a: Quantity, b: Quantity) => compare(a, b) === 0n)
    .registerType("Sets", Sets)
    .registerConstant("sets", "Sets", new Sets())
    .registerFunction("Sets.contains(list, list): bool", (_: Sets, a: unknown, b: unknown) => contains(a, b))
    .registerFunction("Sets.intersects(list, list): bool", (_: Sets, a: unknown, b: unknown) => intersects(a, b))
    .registerFunction(
      "Sets.equivalent(list, list): bool",
      (_: Sets, a: unknown, b: unknown) => contains(a, b) && contains(b, a),
    );
}
