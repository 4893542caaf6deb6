export type { Check, Diagnosis } from "./check.js";
export { type DoctorOptions, doctor } from "./doctor.js";
export { type SkillDoctorOptions, skillDoctor } from "./skill-doctor.js";
