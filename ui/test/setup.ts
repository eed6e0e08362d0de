import { configure } from "@testing-library/react";

// A busy machine must not fail a test that only waits.
configure({ asyncUtilTimeout: 10_000 });
