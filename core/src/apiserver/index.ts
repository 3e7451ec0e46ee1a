export { DEPLOYER_NAMES, DEPLOYERS, type DeployerName, deployerOf, isDeployerName } from "./deployers.ts";
export { isHook } from "./hooks.ts";
