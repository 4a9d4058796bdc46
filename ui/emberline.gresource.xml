<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/emberline/Emberline">
    <file preprocess="xml-stripblanks">ember-compare-dialog.ui</file>
    <file preprocess="xml-stripblanks">ember-details-pane.ui</file>
    <file preprocess="xml-stripblanks">ember-explanation-pane.ui</file>
    <file preprocess="xml-stripblanks">ember-gate-editor.ui</file>
    <file preprocess="xml-stripblanks">ember-query-bar.ui</file>
    <file preprocess="xml-stripblanks">ember-search-bar.ui</file>
    <file preprocess="xml-stripblanks">ember-tab.ui</file>
    <file preprocess="xml-stripblanks">ember-welcome.ui</file>
    <file preprocess="xml-stripblanks">ember-window.ui</file>
    <file preprocess="xml-stripblanks">shortcuts.ui</file>
    <file>style.css</file>
  </gresource>
  <gresource prefix="/org/emberline/Emberline/icons/scalable/actions">
    <file>ember-fail-symbolic.svg</file>
    <file>ember-fit-selection-symbolic.svg</file>
    <file>ember-panel-symbolic.svg</file>
    <file>ember-pass-symbolic.svg</file>
    <file>ember-stacked-symbolic.svg</file>
    <file>ember-swap-symbolic.svg</file>
    <file>ember-unknown-symbolic.svg</file>
    <file>ember-warn-symbolic.svg</file>
    <file>org.emberline.Emberline.svg</file>
  </gresource>
  <gresource prefix="/org/emberline/Emberline/docs">
    <file compressed="true">command-line.md</file>
    <file compressed="true">compare.md</file>
    <file compressed="true">explain.md</file>
    <file compressed="true">fields.md</file>
    <file compressed="true">findings.md</file>
    <file compressed="true">formats.md</file>
    <file compressed="true">frames.md</file>
    <file compressed="true">gates.md</file>
    <file compressed="true">glossary.md</file>
    <file compressed="true">guide.md</file>
    <file compressed="true">kernels.md</file>
    <file compressed="true">methods.md</file>
    <file compressed="true">output.md</file>
    <file compressed="true">ranks.md</file>
    <file compressed="true">record.md</file>
  </gresource>
</gresources>
