// Which live settings a pool can change, so that the form offers none that is always refused.

const ADOPTED = ["coreSize", "maxSize", "keepAlive"];
const FIXED_BY_TYPE = {
  fixed: ["adaptive"],
  single: ["coreSize", "maxSize", "adaptive", "fair", "maxShare"],
  cached: ["coreSize", "queueCapacity", "fair"],
  scheduled: ["growth", "deadline", "fair", "maxShare"],
};

export function canChange({ origin, settings }, key) {
  if (origin === "adopted")
    return key in settings && (settings.type === "scheduled" ? key === "coreSize" : ADOPTED.includes(key));
  if (key === "rejectionPolicy" && settings.rejectionHandler) return false;
  if (["queueCapacity", "fair"].includes(key) && settings.queueType === "synchronous") return false;
  return !FIXED_BY_TYPE[settings.type]?.includes(key);
}
