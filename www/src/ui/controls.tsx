import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Choice, Range, Setting } from "../state/url";

interface SelectProps<T> {
  label: string;
  value: T;
  options: (readonly [value: T, name: string])[];
  onChange(value: T): void;
}

export function Select<T extends string>({ label, value, options, onChange }: SelectProps<T>) {
  const id = useId();
  const known = options.some(([option]) => option === value);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={known ? value : options[0]?.[0]}
        onChange={(event) => onChange(event.currentTarget.value as T)}
      >
        {options.map(([option, name]) => (
          <option key={option} value={option}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}

export const setTo =
  <T,>(setting: Setting<T>) =>
  (value: T) => {
    setting.value = value;
  };

const optionsOf = <T extends string>({ options }: Choice<T>) =>
  Object.entries(options) as [T, string][];

export function ChoiceField<T extends string>({ label, of }: { label: string; of: Choice<T> }) {
  return <Select label={label} value={of.value} options={optionsOf(of)} onChange={setTo(of)} />;
}

/** A choice with all its options in view. */
export function Segments<T extends string>({ label, of }: { label: string; of: Choice<T> }) {
  const group = useId();
  return (
    <fieldset class="segments" aria-label={label}>
      {optionsOf(of).map(([value, name]) => (
        <Radio key={value} name={group} of={of} value={value}>
          {name}
        </Radio>
      ))}
    </fieldset>
  );
}

interface NumberProps<T> {
  label: string;
  of: Setting<number | T> & { range: Range; fallback: T };
  placeholder?: string;
}

/** Emptying it brings the default back. */
export function NumberField<T>({ label, of, placeholder }: NumberProps<T>) {
  const field = useRef<HTMLInputElement>(null);
  const show = () => {
    if (field.current) field.current.value = String(of.value ?? "");
  };
  // As a prop, the value would overwrite a half-typed number at every render.
  useLayoutEffect(show, [of, of.value]);
  return (
    <label class="field">
      {label}
      <input
        type="number"
        {...of.range}
        ref={field}
        placeholder={placeholder}
        onChange={({ currentTarget: input }) => {
          of.value = input.value === "" ? of.fallback : input.valueAsNumber;
          show();
        }}
      />
    </label>
  );
}

interface FileProps {
  class: string;
  accept?: string;
  multiple?: boolean;
  onFiles(files: File[]): void;
  children: ComponentChildren;
}

/** Takes files by a click or by a drop. */
export function FilePicker({ class: look, onFiles, children, ...input }: FileProps) {
  const take = (files?: FileList | null) => files?.length && onFiles([...files]);
  return (
    <label
      class={`file-picker ${look}`}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        take(event.dataTransfer?.files);
      }}
    >
      {children}
      <input
        type="file"
        class="unseen"
        {...input}
        onChange={({ currentTarget }) => {
          take(currentTarget.files);
          currentTarget.value = "";
        }}
      />
    </label>
  );
}

interface RadioProps<T> {
  /** Shared by the rows to choose among. */
  name: string;
  of: Setting<T>;
  value: T;
  children: ComponentChildren;
}

export function Radio<T>({ name, of, value, children }: RadioProps<T>) {
  return (
    <label class="choose">
      <input
        type="radio"
        name={name}
        checked={of.value === value}
        onChange={() => setTo(of)(value)}
      />
      {children}
    </label>
  );
}
