import { Eye, EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { isWorking, usePreview } from "../engine/preview.ts";
import { toggleIn, useReview } from "../state/review.ts";
import { Button } from "../ui/Button.tsx";

export function RevealButton({ objectKey }: { readonly objectKey: string }): ReactNode {
  const revealed = useReview((review) => review.revealed.has(objectKey));
  // Until the next result is shown, the key may be that of another object.
  const isBehind = usePreview((preview) => isWorking(preview) && preview.status !== "checking");
  return (
    <Button
      size="small"
      icon={revealed ? EyeOff : Eye}
      isPending={isBehind && !revealed}
      onPress={() => toggleIn("revealed", objectKey)}
    >
      {revealed ? "Hide Secret values" : "Reveal Secret values"}
    </Button>
  );
}
