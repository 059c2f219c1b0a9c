// Runs before each test file. A hook in a module that files share would be set for the first of them only.
import { afterAll } from "vitest";
import { removeFolders } from "./folders.js";

afterAll(removeFolders);
