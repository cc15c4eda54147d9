const RECORDING = /\.(?:3gp|aac|aiff?|amr|avi|caf|flac|m4[av]|mk[av]|mov|mp[34]|mpga|og[agv]|opus|wav|webm|wm[av])$/i;

/** Whether a file is sound or video by its name. */
export function isRecording(name: string): boolean {
  return RECORDING.test(name);
}
