export const behindGateway = (env) => env;
