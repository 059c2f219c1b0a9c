export { protocolWords as vocabulary } from "./schemas.js";
