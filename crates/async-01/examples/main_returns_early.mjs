setTimeout(() => {
  console.log("time for tea");
}, 1000);
console.log("goodbye");
