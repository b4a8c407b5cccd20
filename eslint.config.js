import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

export default ts.config(
    { ignores: ["build/"] },
    js.configs.recommended,
    {
        files: ["**/*.ts"],
        extends: [ts.configs.strictTypeChecked],
        languageOptions: { parserOptions: { projectService: true } },
    },
    {
        files: ["tests/**/*.js", "examples/**/*.js"],
        languageOptions: { globals: { ...globals.node, ...globals.browser } },
    },
);
