import { configure } from "@testing-library/react";

// A busy machine must not fail a test that only waits.
configure({ asyncUtilTimeout: 10_000 });

// jsdom lays nothing out, so no size ever changes.
globalThis.ResizeObserver = class {
  observe(): void {}
  unobserve(): void {}
  disconnect(): void {}
};

// Nor does anything scroll.
Element.prototype.scrollIntoView ??= () => {};

// Popovers need this, which jsdom lacks.
globalThis.CSS ??= { escape: (text: string) => text } as typeof CSS;
