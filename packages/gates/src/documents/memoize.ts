/** Several rules ask the same of one document or one of its entries, so each answer is worked out once. */
export function memoize<Key extends object, T>(read: (key: Key) => T): (key: Key) => T {
  const answers = new WeakMap<Key, { value: T }>();
  return (key) => {
    const answer = answers.get(key) ?? { value: read(key) };
    answers.set(key, answer);
    return answer.value;
  };
}
