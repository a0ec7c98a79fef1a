export const vectorise = () => false;
