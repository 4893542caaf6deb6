// Stands in for `assert` in signal-exit, which loads all of that module to check one argument's type.
exports.equal = () => {};
