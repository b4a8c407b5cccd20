// Says under an embed how the reader did.
window.addEventListener("outcome", ({ detail }) => {
    const score = detail.kind === "exercise" ? ` (${detail.score} of ${detail.max_score})` : "";
    document.getElementById("outcome").textContent = (detail.passed ? "Done" : "Not yet") + score;
});
