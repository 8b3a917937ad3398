import { FlipThrough } from "./through.js";

new FlipThrough().open();
