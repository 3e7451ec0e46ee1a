import { Component, type ReactNode } from "react";
import { messageOf } from "../state/notices.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button } from "./Button.tsx";
import { download } from "./copy-and-download.ts";
import { EmptyState } from "./EmptyState.tsx";

interface ErrorBoundaryProps {
  /** Starts a sentence: "The preview". */
  readonly what: string;
  /** For what has no room of its own in which to show the failure. */
  readonly onFailure?: (error: unknown) => void;
  readonly children: ReactNode;
}

/** Confines a crash to one part of the page. The user's text is in the stores, so redrawing that part loses nothing. */
export class ErrorBoundary extends Component<ErrorBoundaryProps, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override componentDidCatch(error: unknown): void {
    this.props.onFailure?.(error);
  }

  override render(): ReactNode {
    const { what, onFailure, children } = this.props;
    if (this.state.failure === undefined) return children;
    if (onFailure) return null;
    const actions = (
      <>
        <Button onPress={() => this.setState({ failure: undefined })}>Try again</Button>
        <Button onPress={() => download("kubestamp-rules.yaml", useWorkspace.getState().rules)}>
          Download the rules
        </Button>
      </>
    );
    return (
      <EmptyState title={`${what} stopped working`} actions={actions}>
        <p role="alert">Your manifests and rules are intact. If trying again does not help, reload the page.</p>
        <code>{this.state.failure}</code>
      </EmptyState>
    );
  }
}
