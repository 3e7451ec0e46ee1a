import { Eye, EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { toggleIn, useReview } from "../state/review.ts";
import { Button } from "../ui/Button.tsx";

export function RevealButton({ objectKey }: { readonly objectKey: string }): ReactNode {
  const revealed = useReview((review) => review.revealed.has(objectKey));
  return (
    <Button size="small" icon={revealed ? EyeOff : Eye} onPress={() => toggleIn("revealed", objectKey)}>
      {revealed ? "Hide Secret values" : "Reveal Secret values"}
    </Button>
  );
}
